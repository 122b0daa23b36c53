<materials><cross_sections>nuclides</cross_sections>
  <material id="1" name="gas" temperature="300"><density units="sum"/><nuclide name="H1" ao="0.1"/></material>
  <material id="2"><density units="g/cc" value="3"/>
    <element name="H" wo="0.2"/><sab name="c_H_toy" fraction="1"/></material>
</materials>
